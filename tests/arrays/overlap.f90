! Array assignments whose sides overlap read the old values.
program overlap
  implicit none
  type cell
     integer :: n, v(4)
     integer, pointer :: p(:)
  end type cell
  integer, target :: a(10), m(4,4)
  integer, pointer :: p(:), q(:)
  integer :: e(6), f(4), perm(6), i, k
  equivalence (e(3), f(1))
  type(cell) :: c(4)
  character(4) :: s(3)

  call reset; a(2:10) = a(1:9);              print *, a
  call reset; a(1:9) = a(2:10);              print *, a
  call reset; a(2:9) = a(1:8) + a(3:10);     print *, a
  call reset; a = a(10:1:-1);                print *, a
  call reset; a(10:2:-1) = a(9:1:-1);        print *, a
  call reset; a(3:9:2) = a(1:7:2);           print *, a
  call reset; a(2:10:2) = a(1:5);            print *, a
  call reset; a(1:5) = a(1:9:2);             print *, a
  call reset; a = a + a(3);                  print *, a
  call reset; a(a(1):a(4)) = 7;              print *, a
  k = 3
  call reset; a(k:10:k) = a(1:3) * 2;        print *, a
  call reset; a(k:k+4) = a(2:6);             print *, a
  call reset; a(1:3) = [a(3), a(1), a(2)];   print *, a
  call reset; a = a - sum(a) + maxval(a);    print *, a
  call reset; a = plus_first(a);             print *, a

  call reset; m = transpose(m);              print *, m
  call reset; m(:,2) = m(3,:);               print *, m
  call reset; m(2:,:3) = m(:3,2:);           print *, m
  call reset; m(:3,2:) = m(2:,:3);           print *, m
  call reset; m = matmul(m, m);              print *, m
  call reset; m(:,1) = sum(m, 1);            print *, m
  call reset; m(1,:) = sum(m, 1);            print *, m
  call reset; m = cshift(m, m(:,1), 2);      print *, m
  call reset; m = spread(m(2,:), 2, 4);      print *, m

  call reset; p => a(1:9); q => a(2:10); q = p;    print *, a
  call reset; p => a(10:1:-1); a = p;              print *, a
  call reset; p => a(1:5); c(2)%p => a(3:7)
  a(2:6) = c(2)%p(5:1:-1) + p;                             print *, a
  e = [1, 2, 3, 4, 5, 6]; f = e(1:4);              print *, e

  perm = [3, 1, 2, 6, 4, 5]
  perm(perm) = perm(6:1:-1);                 print *, perm
  perm = perm(perm);                         print *, perm

  do i = 1, 4
     c(i)%n = i
     c(i)%v = [1, 2, 3, 4] * i
  end do
  c%n = c(4:1:-1)%n;                         print *, c%n
  c%v(2) = c(3)%v;                           print *, c%v(2)
  s = ['abcd', 'efgh', 'ijkl']
  s(:)(2:4) = s(3:1:-1)(1:3);                print *, s
  s = s(1)(3:4) // s;                        print *, s
contains
  subroutine reset
    a = [(i, i = 1, 10)]
    m = reshape([(i, i = 1, 16)], [4, 4])
  end subroutine reset

  elemental integer function plus_first(x)
    integer, intent(in) :: x
    plus_first = x + a(1)
  end function plus_first
end program overlap
