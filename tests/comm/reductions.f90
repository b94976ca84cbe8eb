! Reductions that fall together share one collective, of 8 + 4 + 8 + 4 bytes (MAXVAL also asks whether
! there was a number), and send no message.
! PROCS: 1 4
! FLAGS: -Werror=replicated
! ENV: HPF_STATS=1
! STDERR 4: messages=0 bytes=0 collectives=1 collective_bytes=24
program reductions
  implicit none
  real(8) :: u(40), total, largest
  integer :: i, number
!HPF$ DISTRIBUTE u(BLOCK)
  forall (i = 1:40) u(i) = mod(i * i, 11)
  total = sum(u)
  largest = maxval(u)
  number = count(u > 3)
  print *, total, largest, number
end program
