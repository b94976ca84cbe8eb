! Pointers with new bounds, linked lists, strings of deferred length, and IEEE inquiries.
program pointers
  use, intrinsic :: ieee_arithmetic
  implicit none
  type node
    integer :: item
    type(node), pointer :: next => null()
  end type
  type(node), pointer :: head, new
  integer, target :: a(12)
  integer, pointer :: p(:), m(:, :)
  character(:), allocatable :: s, t, lines(:)
  real :: x(3)
  integer :: i

  a = [(i, i = 1, 12)]
  p(0:) => a(2:8:3)
  m(0:1, 2:4) => a(::2)
  print *, lbound(p), p(1), lbound(m), m(1, :)

  nullify (head)
  do i = 1, 3
    allocate (new)
    new = node(i, head)
    head => new
  end do
  do while (associated(head))
    print *, head%item
    new => head%next
    deallocate (head)
    head => new
  end do

  allocate (character(i) :: s, lines(2))
  allocate (t, source='from a source')
  s(:) = t
  lines(:) = 'abcdefgh'
  print *, len(s), s, t, lines

  x = [1.0, ieee_value(1.0, ieee_quiet_nan), ieee_value(1.0, ieee_negative_inf)]
  print *, x, ieee_is_nan(x), ieee_is_finite(x), ieee_value(1d0, ieee_positive_inf)
end program
