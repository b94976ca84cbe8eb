! Valid programs that hpfc refuses, each by the name of its construct.
subroutine polymorphic(x)
  ! ERROR: not supported: polymorphism
  class(*) :: x
end subroutine

module bound
  type shape
  ! ERROR: not supported: polymorphism
  contains
    procedure, nopass :: area
  end type
contains
  real function area()
    area = 0
  end function
end module

subroutine coarray
  ! ERROR: not supported: a coarray
  integer, save :: x[*]
  ! ERROR: not supported: a coarray
  sync all
end subroutine

subroutine parameterised
  type matrix(n)
    ! ERROR: not supported: a parameterised type
    integer, len :: n
  end type
end subroutine

subroutine quadruple
  ! ERROR: not supported: INTEGER of kind 16
  integer(16) :: x
end subroutine
