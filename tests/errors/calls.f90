module library
  implicit none
  interface twice
    module procedure twice_integer
  end interface
contains
  integer function twice_integer(n)
    integer, intent(in) :: n
    ! ERROR: 'n' is INTENT(IN)
    n = 0
    twice_integer = 2 * n
  end function

  subroutine set(x, v)
    real, intent(out) :: x
    real, intent(in), optional :: v(:)
    x = sum(v)
  end subroutine
end module

program calls
  use library
  implicit none
  integer :: i, a(3), half
  real :: x
  ! ERROR: the argument 'x' of 'set' is REAL(4), but the actual is INTEGER(4)
  call set(i)
  ! ERROR: the argument 'v' of 'set' has rank 1, but the actual has rank 0
  call set(x, x)
  ! ERROR: the argument 'x' of 'set' is missing
  call set(v=[1.0])
  ! ERROR: 'set' has no argument 'w'
  call set(x, w=1)
  ! ERROR: this is not a variable
  call set(1.0)
  ! ERROR: 'set' is a subroutine
  x = set(x)
  ! ERROR: no specific procedure of 'twice' takes these arguments
  i = twice(x)
  ! ERROR: too many arguments for 'set', which takes 2
  call set(x, [x], x)
  ! WARNING: 'old' takes 1 argument, not 2
  call old(x, x)
  ! WARNING: the argument 'y' of 'old' is REAL(4), but the actual is INTEGER(4)
  call old(i)
  ! ERROR: 'half' is INTEGER(4) here, but its definition returns REAL(4)
  i = half(x)
  ! ERROR: the argument 'x' of 'sqrt' cannot be INTEGER(4)
  x = sqrt(i)
  ! ERROR: the argument 'dim' of 'size' is not a dimension of the array
  i = size(a, 2)
  ! ERROR: the argument 'p' of 'mod' is missing
  i = mod(i)
  ! ERROR: FORALL cannot call 'twice_integer'
  forall (i = 1:3) a(i) = twice(i)
end program

subroutine old(y)
end subroutine

function half(y)
  half = y / 2
end function

subroutine both(n, f, u)
  dimension u(n)
  ! ERROR: 'n' is a variable, not a procedure
  call n(u)
  u = f
  ! ERROR: 'f' is a variable, not a procedure
  u = f(1.0)
end subroutine
