! A numeric STOP code is the exit status.
! EXIT: 3
! STDERR: STOP 3
program stop_code
  implicit none

  write (*, '(a)') 'before'
  if (command_argument_count() == 0) stop 3
  print *, 'after'
end program stop_code
