! What has no address, or the wrong type, cannot be a target.
program targets
  use iso_c_binding
  implicit none
  integer, target :: a(3)
  integer, pointer :: p(:)
  procedure(), pointer :: action
  type(c_ptr) :: address

  ! ERROR: takes a target of the pointer's type and rank
  print *, associated(p, 'a')
  ! ERROR: neither a TARGET nor a POINTER
  p => a(a)
  ! ERROR: takes a variable or a procedure
  address = c_loc(a(a))
  ! ERROR: a procedure pointer cannot point to INTEGER(4)
  action => a(1)
  ! ERROR: is not a procedure, but the actual is
  print *, blanks(blanks)
contains
  function blanks(n)
    integer :: n
    character(2 * n) :: blanks
    blanks = ''
  end function
end program
