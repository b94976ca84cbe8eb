! PROCS: 1 2
! FLAGS: -O0 -fopenmp --check
! ENV: OMP_NUM_THREADS=2 HPF_GRAIN=2
! EXIT: 2
! OUTPUT: before
! STDERR: table
! A fault on the last thread ends the program, as one on the first does.
program failure
  integer :: a(64), b(64), table(8), i
!HPF$ DISTRIBUTE (BLOCK) :: a, b
  table = 1
  a = 1
  a(64) = 9
  print '(a)', 'before'
  do i = 1, 64
    b(i) = table(a(i))
  end do
  print *, sum(b)
end program
