module hidden
  implicit none
  integer, private :: secret
  integer, protected :: guarded
  type box
    private
    integer :: inside
  end type
end module

subroutine declarations(n, x)
  implicit none
  integer :: n, i
  real :: x(n)
  ! ERROR: 'i' already has a type
  real :: i
  ! ERROR: REAL has no kind 3
  real(3) :: y
  ! ERROR: 'a' needs explicit bounds
  real :: a(:)
  ! ERROR: each bound must be ':'
  real, allocatable :: b(3)
  ! ERROR: the bound of 'c' must be constant here
  real, save :: c(n)
  ! ERROR: this expression must be constant
  integer, parameter :: d = n
  ! ERROR: the constant 'e' needs a value
  integer, parameter :: e
  ! ERROR: 'f' has 3 elements, but its value has 2
  integer :: f(3) = [1, 2]
  ! ERROR: 'g' is not a dummy argument, so it cannot have INTENT
  integer, intent(in) :: g
  ! ERROR: 'h' needs an explicit length
  character(*), save :: h
  ! ERROR: 'nothing' is not a derived type
  type(nothing) :: t
  ! ERROR: the declaration of 'k' depends on itself
  integer :: k(size(k))
  ! ERROR: the local variable 'i' has no value yet
  real :: early(i)
  ! ERROR: this integer is too big for kind 4
  i = 3000000000
  ! ERROR: a declaration cannot follow an executable statement
  integer :: late
end subroutine

subroutine missing_module
  ! ERROR: cannot find the module 'absent'
  use absent
  implicit none
  whatever = 1
end subroutine

subroutine private_name
  ! ERROR: the module 'hidden' has no public 'secret'
  use hidden, only: secret
end subroutine

subroutine outside
  use hidden
  type(box) :: b
  ! ERROR: 'guarded' is PROTECTED
  guarded = 1
  ! ERROR: the component 'inside' is private
  b%inside = 1
end subroutine

module rival
  integer :: guarded
end module

subroutine ambiguous
  use hidden
  use rival
  ! ERROR: 'guarded' is ambiguous
  print *, guarded
end subroutine

subroutine redeclared
  use rival
  ! ERROR: 'guarded' comes from a module
  real :: guarded
end subroutine

subroutine storage
  real :: a(2), b(2), c(2)
  equivalence (a(1), b(1))
  ! ERROR: this EQUIVALENCE contradicts another
  equivalence (a(2), b(1))
  ! ERROR: more variables than values
  data x, y /1.0/
  ! ERROR: within the bounds
  data c(3) /1.0/
end subroutine

! ERROR: 'same' cannot be both a dummy argument and the result
function same(same)
end function

! ERROR: 'storage' is defined twice
subroutine storage
end subroutine
