! Vector EXP and LOG are within two units in the last place, also beside arguments that are extreme.
! PROCS: 1
! FLAGS: -Werror=replicated
! DUMP cp: vectors along x
program exp_and_log
  implicit none
  integer, parameter :: n = 20000
  real(8) :: x(n), e(n), l(n), y(n), zero
!HPF$ DISTRIBUTE (BLOCK) :: x, e, l, y
  real(8) :: worst_e, worst_l
  integer :: i

  zero = 0
  forall (i = 1:n) x(i) = (i - n/2)*merge(0.0707d0, 0.0000707d0, mod(i, 3) == 0)
  forall (i = 1:n) y(i) = merge(2d0**(i/10 - 1000)*(1 + i*1d-4), 1 + x(i)/1000, mod(i, 2) == 0)
  e = exp(x)
  l = log(y)
  worst_e = maxval(abs(e - exp(real(x, 10)))/spacing(e))
  worst_l = maxval(abs(l - log(real(y, 10)))/spacing(l))
  print *, worst_e < 2, worst_l < 2, e(n/2)
  x(1:9) = [1d0, 710d0, -746d0, -720d0, zero/zero, 1/zero, -1/zero, 0d0, tiny(zero)/64]
  e = exp(x)
  l = log(x)
  print '(9es15.6e3)', e(1:9), l(1:9)
end program
