! Quadruple precision: constants, folded and run-time intrinsics, storage and distributed arrays.
program quad
  implicit none
  integer, parameter :: qp = selected_real_kind(30)
  real(qp), parameter :: third = 1 / 3.0_qp
  real(qp) :: x, y(12), m(2, 2), r(2)
  real*16 :: old
  complex(qp) :: z
  integer :: i, seed(8)
  common /block/ i, old
!HPF$ DISTRIBUTE y(BLOCK)

  old = 1.1q0
  read (*, *) x
! INPUT: 0.7
  z = cmplx(x, third, qp)
  print *, third, old, epsilon(x), huge(x), tiny(x), 4 * atan(1.0_qp), nearest(1.0_qp, 1.0)
  print *, sqrt(x), exp(x), x**3, x**old, mod(old, x), nint(old), sign(x, -old), bessel_j0(x)
  print *, z * z, abs(z), sqrt(z), conjg(z), aimag(z), z**2, real(x, 8), real(0.1d0, qp)
  print *, spacing(x), fraction(x), exponent(x), nearest(x, -1.0), scale(x, 3), erfc_scaled(x)
  forall (i = 1:12) y(i) = i / 4.0_qp
  print *, sum(y), maxval(y), dot_product(y, y)
  m = reshape(y(1:4), [2, 2])
  seed = 7
  call random_seed(put=seed)
  call random_number(r)
  print *, matmul(m, m), r
end program
