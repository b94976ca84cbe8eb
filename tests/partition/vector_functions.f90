! Mathematical functions, rounding, bits and complex numbers in vectors of each width.
! PROCS: 1 3
! TOLERANCE: 1e-5
! DUMP c: rt_exp_f64
! DUMP c: rt_called_exp_f64
! DUMP c: rt_called_log_f64
! DUMP c: rt_pow_f32
! DUMP c: rt_divide_c64
! DUMP c: rt_multiply_c32
! DUMP c: rt_nint_f64
! DUMP c: rt_ishft_i32
! FLAGS: -O1 -Werror=replicated
! FLAGS: -O1 -mno-avx512f
! FLAGS: -O1 -mno-avx
program vector_functions
  implicit none
  integer, parameter :: n = 37
  real(8) :: x(n), y(n)
  real :: s(n)
  complex(8) :: z(n), w(n), table(n)
  complex :: c(n)
  integer :: k(n), i
  integer(8) :: long(n)
!HPF$ DISTRIBUTE (BLOCK) :: x, y, s, z, w, c, k, long

  table = [(cmplx(i, 3 - i, 8), i = 1, n)]
  forall (i = 1:n) x(i) = (i - 19)/4d0
  y = exp(x) + sin(x)*cos(x) - tan(x/9) + atan(x) + tanh(x) + erf(x) + atan2(x, 2d0) + hypot(x, 1d0)
  where (x > 0) y = y + log(x) + log10(x) + x**1.5d0 + x**(-3) + acosh(1 + x)
  s = real(abs(x) + 1)**real(x/2) + asin(real(x)/5) + cosh(real(x)) + real(x)**7
  print '(4es16.7)', y, s

  k = nint(x) + 10*floor(x) + 100*ceiling(real(x)) + int(sign(1000d0, x) + aint(x) - anint(x))
  long = ishft(int(k, 8), 40) + ishft(k, -3) + ieor(k, 5) + iand(not(k), 12) + ior(k, 64) + sign(3, k)
  where (mod(k, 4) /= 0) k = 1000/mod(k, 4) + modulo(17, k) + ishft(k, mod(k, 33))
  print '(4i20)', k, long

  z = cmplx(x, 1 - x*x/3, 8)
  w = (z*z - conjg(z))/z + 2*z**3 - exp(z/4) + table + abs(z)*aimag(z)
  c = cmplx(w, kind=4)*s - k
  where (z /= (0.25d0, 1d0) .and. real(w) > 0) w = -merge(w, 1/z, x > 1) + c
  print '(4es16.7)', w, c, sum(w), dot_product(c, c)

  y = exp(-x) + log(1 + x*x)
  print '(4es16.7)', y
end program
