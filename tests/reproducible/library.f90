! PROCS: 1 2 7
! FLAGS: -O1 --reproducible
! OUTPUT: T T T T T
! OUTPUT: T T
! Scans, and the sums that have no tally, keep their serial order. Vectors round as scalars do.
program library
  use hpf_library
  implicit none
  type particle
    real(8) :: force, mass
  end type
  integer, parameter :: n = 300
  real(8) :: x(n), y(n), z(n), plain(n), up(n), down(n), forces(n), totals(n)
  real(16) :: quad, serial_quad
  type(particle) :: p(n)
  integer :: link(n), i
!HPF$ DISTRIBUTE (BLOCK) :: x, y, z, p, link

  forall (i = 1:n) x(i) = exp(sin(0.1d0 * i)) * log(i + 0.5d0) &
    + 1.1d0**(i / 7d0) + (i / 99d0)**7 + (i / 7d0)**(-3)
  forall (i = 1:n) link(i) = mod(i * i, 17) * 16 + 1
  do i = 1, n
    plain(i) = exp(sin(0.1d0 * i)) * log(i + 0.5d0) &
      + 1.1d0**(i / 7d0) + (i / 99d0)**7 + (i / 7d0)**(-3)
  end do
  up = plain
  down = 1 + plain / 99
  forces = 0
  serial_quad = 0
  do i = 1, n
    if (i > 1) up(i) = up(i-1) + up(i)
    if (i > 1) down(n+1-i) = down(n+2-i) * down(n+1-i)
    forces(mod(i * i, 17) * 16 + 1) = forces(mod(i * i, 17) * 16 + 1) + plain(i)
    serial_quad = serial_quad + plain(i) / 3.0_16
  end do

  y = sum_prefix(x)
  z = product_suffix(1 + x / 99)
  p = particle(0, 1)
  quad = 0
!HPF$ INDEPENDENT
  do i = 1, n
    p(link(i))%force = p(link(i))%force + x(i)
  end do
  do i = 1, n
    quad = quad + x(i) / 3.0_16
  end do
  totals = p%force
  print '(5(l1, 1x))', all(x == plain), all(y == up), all(z == down), all(totals == forces), &
    quad == serial_quad

  ! In serial order the ones would be lost.
  x = 1
  x(1) = 2d0**60
  x(n) = -2d0**60
  link = 5
  y = 0
  y = sum_scatter(x, y, link)
  print '(2(l1, 1x))', sum(x) == n - 2, y(5) == n - 2
end program
