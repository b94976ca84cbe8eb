! C would need ISO_Fortran_binding.h to read these arguments.
program c_descriptor
  interface
     subroutine show(a) bind(c)
       ! ERROR: not supported: sharing 'a' with C through a C descriptor
       real :: a(:)
     end subroutine
  end interface
  call show([1.0, 2.0])
end program
