! One rank ends the program from a local procedure, while the others wait.
! PROCS: 1 3
! FLAGS: -O0
! OUTPUT: before
! EXIT: 7
! STDERR: STOP 7
program local_stop
  print '(a)', 'before'
  call last_one_stops
  print '(a)', 'after'
contains
  extrinsic(hpf_local) subroutine last_one_stops
    use hpf_local_library
    if (my_processor() == number_of_processors() - 1) stop 7
  end subroutine
end program
