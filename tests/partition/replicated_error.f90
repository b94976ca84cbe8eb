! FLAGS: -Werror=replicated
program replicated_error
  implicit none
  integer :: a(12), i
!HPF$ DISTRIBUTE a(BLOCK)
  a = 1
! ERROR: this loop over distributed data runs on every rank
  do i = 2, 12
    a(i) = a(i) + a(i / 2)
  end do
  print *, a
end program
