! PAUSE goes on after "go", and ERROR STOP with a text gives status 1.
! INPUT: go
! EXIT: 1
! STDERR: PAUSE 7
! STDERR: ERROR STOP no convergence
program error_stop
  implicit none

  pause 7
  print *, 'resumed'
  error stop 'no convergence'
end program error_stop
