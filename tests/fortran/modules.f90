! USE through chains of modules, with renames, and generics that several modules extend.
module base
  integer :: shared = 1, clash = 2, hidden = 3
  interface describe
    module procedure describe_integer
  end interface
contains
  subroutine describe_integer(n)
    print *, 'integer', n
  end subroutine
end module

module left
  use base
  private :: hidden
  interface describe
    module procedure describe_real
  end interface
contains
  subroutine describe_real(x)
    print *, 'real', x
  end subroutine
end module

module right
  use base, only: shared, describe
  integer :: clash = 4
  interface describe
    module procedure describe_logical
  end interface
contains
  subroutine describe_logical(flag)
    logical :: flag
    print *, 'logical', flag
  end subroutine
end module

program modules
  use left
  use right
  use right, other => clash
  hidden = 5.5
  call describe(shared + clash + other)
  call describe(hidden)
  call describe(.true.)
  call inner
contains
  subroutine inner
    use base, only: hidden
    call describe(hidden)
  end subroutine
end program
