! The model functions, MODULO and integer powers at run time, with gfortran's last digits.
program reals
  implicit none
  real :: x(6) = [-7.5, -0.0, 0.0, 1e-38, 0.3, 1e30]
  real(8) :: y(4) = [-7.5d0, 1d-300, 0.3d0, 1.1d0]
  complex(8) :: z = (1.5d0, -0.25d0)
  integer :: i, n

  do i = 1, 6
    print *, exponent(x(i)), fraction(x(i)), spacing(x(i)), rrspacing(x(i))
    print *, nearest(x(i), -1.0), set_exponent(x(i), 3), scale(x(i), i), sign(2.0, x(i))
    print *, modulo(x(i), 2.5), modulo(x(i), -2.0), mod(x(i), 2.0), dim(x(i), 0.1)
  end do
  do i = 1, 4
    print *, exponent(y(i)), fraction(y(i)), spacing(y(i)), nearest(y(i), 1.0)
    print *, nint(y(i)), floor(y(i)), ceiling(y(i)), anint(y(i)), erfc_scaled(y(i))
  end do
  do n = -7, 7, 2
    print '(4es22.13)', y(4)**n, y(1)**int(n, 8), z**n
    print *, selected_int_kind(3*n), selected_real_kind(abs(2*n)), selected_real_kind(r=40*abs(n)) > 0
  end do
end program reals
