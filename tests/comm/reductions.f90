! Reductions that fall together share one collective, and send no message. It holds three results,
! whether MAXVAL saw a number, and padding.
! PROCS: 1 4
! FLAGS: -Werror=replicated
! ENV: HPF_STATS=1
! STDERR 4: messages=0 bytes=0 collectives=1 collective_bytes=28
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
