! The elemental and inquiry functions that no other test calls, on distributed values.
! PROCS: 2
! FLAGS: -O0
! TOLERANCE: 1e-6
program others
  real :: x(4)
  integer :: k(4), i
!HPF$ DISTRIBUTE (BLOCK) :: x, k
  k = [(i, i = 1, 4)]
  x = 0.2*k
  print *, acos(x), asinh(x), atanh(x), sinh(x), erfc(x), gamma(x), log_gamma(x)
  print *, bessel_j1(x), bessel_y0(x), bessel_y1(x), dprod(x, x), aimag(dcmplx(x, 2*x)), isnan(x)
  print *, bgt(k, 2), ble(-k, 2), char(64 + k), int2(k), int8(k)
  print *, lgt(char(64 + k), 'B'), lle(char(64 + k), 'B'), llt(char(64 + k), 'B')
  print *, bit_size(k), digits(x), maxexponent(x), minexponent(x), precision(x), radix(x), range(x)
  print *, storage_size(x), sizeof(k), selected_char_kind('ascii'), iachar(new_line('a')), kind(x)
end program
