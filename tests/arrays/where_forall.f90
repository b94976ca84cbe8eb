! Masks and index spaces are evaluated once, and each statement ends before the next begins.
module boxes
  implicit none
  type box
     integer :: v
  end type box
  type link
     integer, pointer :: to
  end type link
  type row
     integer, allocatable :: v(:)
  end type row
  interface assignment(=)
     module procedure set_box
  end interface
contains
  elemental subroutine set_box(b, v)
    type(box), intent(out) :: b
    integer, intent(in) :: v
    b%v = 10*v
  end subroutine set_box

  pure function doubled(v)
    integer, intent(in) :: v(:)
    integer :: doubled(size(v))
    doubled = 2*v
  end function doubled
end module boxes

program where_forall
  use boxes
  implicit none
  integer, target :: a(6)
  integer :: b(6), m(4,4), i, j, n(2)
  type(box) :: x(6)
  type(link) :: l(6)
  type(row) :: r(3)
  character(6) :: s

  call reset
  where (a > 2) a = a(6:1:-1)
  where (a(6:1:-1) > 2) a = 0
  print *, a
  call reset
  where (a > 2)
     a = 0
     b = a(6:1:-1) + sum(a)
  elsewhere (b(6:1:-1) > 3)
     a = doubled(b)
  elsewhere
     b = -1
  end where
  print *, a, b
  call reset
  where (b /= 0)
     where (6 > 2*b)
        a = cshift(a, 1)
     elsewhere
        a = 12/b
     end where
     b = a
  end where
  print *, a, b
  x = 1
  where (a > 2) x = a
  forall (i = 1:3) x(i) = x(7-i)%v
  print *, x

  call reset
  forall (i = 1:6, a(7-i) > 2) a(i) = 0
  print *, a
  call reset
  forall (i = 1:6) a(7-a(i)) = b(i)
  print *, a
  n = [2, 4]
  forall (i = 1:n(1), j = 1:n(2)) m(i,j) = 0
  forall (i = 1:n(1)) n(i) = i - 1
  print *, n, m
  call reset
  forall (i = 1:4)
     forall (j = 1:mod(m(i,1)*3, 4) + 1)
        m(i,j) = m(j,i) + 1
     end forall
  end forall
  print *, m
  call reset
  forall (i = 1:4) m(1:i,i) = m(i,i:1:-1)
  print *, m
  forall (i = 4:1:-2) m(i,:) = doubled(m(:,i)) + sum(m)
  print *, m
  call reset
  forall (j = 1:3)
     where (m(:,j+1) > 6)
        m(:,j) = m(4:1:-1,j+1)
     elsewhere
        m(:,j+1) = -m(:,j)
     end where
  end forall
  print *, m

  forall (i = 1:6) l(i)%to => a(i)
  forall (i = 1:6) l(i)%to => l(7-i)%to
  print *, (l(i)%to, i = 1, 6)
  do i = 1, 3
     allocate (r(i)%v(i))
  end do
  forall (i = 1:3) r(i)%v(:) = i
  forall (i = 1:3) r(i)%v(:) = r(4-i)%v(1)
  print *, (r(i)%v, i = 1, 3)
  s = 'abcdef'
  forall (i = 1:6) s(i:i) = s(7-i:7-i)
  print *, s
contains
  subroutine reset
    a = [(i, i = 1, 6)]
    b = [3, 0, 1, 6, 0, 2]
    m = reshape([(i, i = 1, 16)], [4, 4])
  end subroutine reset
end program where_forall
