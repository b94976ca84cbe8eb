! Long runs of RANDOM_NUMBER are drawn in vector lanes, and equal gfortran's sequence.
! PROCS: 1 2
program random_runs
  implicit none
  integer, parameter :: n = 150001
  real(8) :: d(n), next
  real :: s(n)
!HPF$ DISTRIBUTE (BLOCK) :: d, s
  integer :: i, n_seeds

  call random_seed(size=n_seeds)
  call random_seed(put=[(37*i, i = 1, n_seeds)])
  call random_number(d)
  call random_number(s)
  call random_number(d(2::3))
  call random_number(next)
  print *, sum([(mod(int(d(i)*2d0**53, 8), 1000003_8)*i, i = 1, n)]), next
  print *, sum([(int(s(i)*2.0**24, 8)*i, i = 1, n)])
end program
