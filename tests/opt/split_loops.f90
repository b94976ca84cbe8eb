! The costly terms of a scalar loop run in vectors, unless they use what the loop changes. Functions
! and bits of 4-byte numbers fill the vectors.
! PROCS: 1 3
! TOLERANCE: 1e-5
! FLAGS: -O1 -Werror=replicated
! DUMP c: double terms
! DUMP c: rt_exp_f32x2
! DUMP c: rt_iand_i32x2
program split_loops
  implicit none
  integer, parameter :: n = 331
  real(8) :: a(n), b(n), c(n), d(n), t, u, total
  real :: f(n)
  integer :: k(n), i
!HPF$ DISTRIBUTE (BLOCK) :: a, b, c, d, f, k

  forall (i = 1:n) a(i) = 0.1d0*mod(7*i, 23)
  forall (i = 1:n) k(i) = i*i
  b = 1 + cshift(a, 5)
  c = 1
  d = 2
  do i = 2, n - 1
    t = sqrt(a(i+1))
    u = exp(-t)/b(i-1)
    if (d(i-1) > 2) t = d(i-1)
    c(i) = u + log(1 + t) + 1/(1 + c(i-1))
    d(i) = 0.5d0*d(i-1) + cos(u) + sin(c(i))
  end do
  print *, sum(c*b), sum(d*a), d(n-1)
  total = 0
  do i = 1, n
    c(i) = exp(a(i))/b(i) + popcnt(k(i))
    total = total + sqrt(b(i))*c(i)
  end do
  print *, sum(c*a), total
  f = real(a)
  print *, f(3)
  f = exp(-f) + log(1 + f)*sin(f) + cos(f)*tanh(f) + atan(f) + tan(f/2)
  print *, f(n), f(9)
  print *, sum(real(f, 8)*b)
  k = ior(iand(k, 1023), ieor(k, 77))
  print *, sum(k)
end program split_loops
