! Without STAT=, a failed ALLOCATE ends the program as under gfortran.
! EXIT: 2
! STDERR: Attempting to allocate already allocated variable 'a'
program allocate_twice
  real, allocatable :: a(:)
  allocate (a(3))
  print *, size(a)
  allocate (a(4))
  print *, size(a)
end program
