! Corners of the standard where gfortran 12 crashes or is wrong, so the answers are written here.
! OUTPUT: 1 2 1 2 3 4
! OUTPUT: 1 0 1 2 0 2
! OUTPUT: m  de|gh  k|abc  |
! OUTPUT: 5 6
! OUTPUT: 2 3 0 2 3 1 1 2 3
! OUTPUT: 2 3 9 2 3 1 10 11 12
! OUTPUT: 3 3 ab!|cd!|
! OUTPUT: 1 2 z|z|
! OUTPUT: 30 20 10
! OUTPUT: 0 0 0 1 1 1
module boxes
  implicit none
  type box
     integer :: v
  end type box
  interface assignment(=)
     module procedure set_box
  end interface
contains
  elemental subroutine set_box(b, v)
    type(box), intent(out) :: b
    integer, intent(in) :: v
    b%v = 10*v
  end subroutine set_box
end module boxes

program corners
  use boxes
  implicit none
  type view
     integer, pointer :: p(:)
  end type view
  character(*), parameter :: numbers = '(*(i0,:,1x))'
  integer, target :: a(6)
  integer :: b(6), i, j
  type(view) :: v(2)
  type(box) :: x(3)
  character(5) :: t(3)
  character(:), allocatable :: names(:)

  a = [(i, i = 1, 6)]
  v(1)%p => a(1:4)
  v(2)%p => a(3:6)
  v(2)%p = v(1)%p
  print numbers, a

  ! The inner mask is evaluated only where the outer one holds.
  b = [3, 0, 1, 6, 0, 6]
  where (b /= 0)
     where (6/b > 1)
        b = 1
     elsewhere
        b = 2 + 0*sum(b)
     end where
  end where
  print numbers, b

  t = ['abcde', 'ghijk', 'mnopq']
  forall (i = 1:3) t(i)(1:2+i) = t(4-i)(1:i)
  print '(3(a,"|"))', t

  a = [(i, i = 1, 6)]
  print numbers, chosen(a, a > 4)
  call with_optionals(a(:3))
  call with_optionals(a(:3), 9, 1, [9, 9, 9])

  names = ['ab', 'cd']
  names = names // '!'
  print '(2(i0,1x),2(a,"|"))', len(names), len(names(2)), names
  names = 'z'
  print '(2(i0,1x),2(a,"|"))', len(names), size(names), names

  x%v = [1, 2, 3]
  forall (i = 1:3) x(i) = x(4-i)%v
  print numbers, x

  ! The inner bound is evaluated once, for both statements.
  b = 3
  forall (i = 1:1)
     forall (j = 1:b(i))
        b(j) = 0
        b(j+3) = 1
     end forall
  end forall
  print numbers, b
contains
  function chosen(v, mask)
    integer, intent(in) :: v(:)
    logical, intent(in) :: mask(size(v))
    integer :: chosen(count(mask))
    chosen = pack(v, mask)
  end function chosen

  elemental integer function add(a, b)
    integer, intent(in) :: a
    integer, intent(in), optional :: b
    add = a
    if (present(b)) add = a + b
  end function add

  subroutine with_optionals(v, boundary, dim, more)
    integer, intent(in) :: v(:)
    integer, intent(in), optional :: boundary, dim, more(:)
    print numbers, eoshift(v, 1, boundary), cshift(v, 1, dim), add(v, more)
  end subroutine with_optionals
end program corners
