! BIND(C) interfaces to the C library and to Fortran, and C addresses.
module exported
  use iso_c_binding
contains
  integer(c_int) function add_one(n) bind(c, name='PlusOne')
    integer(c_int), value :: n
    n = n + 1
    add_one = n
  end function
end module

program c_binding
  use iso_c_binding
  implicit none
  interface
    pure integer(c_size_t) function strlen(s) bind(c)
      import
      character(kind=c_char), intent(in) :: s(*)
    end function
    integer(c_int) function plus_one(n) bind(c, name='PlusOne')
      import :: c_int
      integer(c_int), value :: n
    end function
  end interface
  integer(c_int), target :: a(6) = [1, 2, 3, 4, 5, 6]
  integer(c_int), pointer :: matrix(:, :), third
  type(c_ptr) :: address = c_null_ptr
  print *, strlen('four' // c_null_char), plus_one(a(1)), a(1), c_sizeof(a), c_associated(address)
  address = c_loc(a)
  print *, c_associated(address), c_associated(address, c_loc(a(1))), c_associated(address, c_loc(a(2)))
  call c_f_pointer(address, matrix, [2, 3])
  call c_f_pointer(c_loc(a(3)), third)
  print *, matrix(2, :), third
end program
