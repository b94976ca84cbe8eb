! Charged particles in a magnetic mirror, as an array of structures moved by the Boris method.
! Communication: only reductions, and a histogram of the energies.
! large: yes
module particles
  implicit none
  integer, parameter :: dp = kind(1.d0)
  type particle
    real(dp) :: x(3), v(3)
    logical :: lost
  end type
contains
  pure function cross(a, b) result(c)
    real(dp), intent(in) :: a(3), b(3)
    real(dp) :: c(3)
    c(1) = a(2)*b(3) - a(3)*b(2)
    c(2) = a(3)*b(1) - a(1)*b(3)
    c(3) = a(1)*b(2) - a(2)*b(1)
  end function

  pure subroutine push(p, dt)
    type(particle), intent(inout) :: p
    real(dp), intent(in) :: dt
    real(dp) :: e(3), t(3), w(3)
    e = -0.05_dp*p%x
    t = 0.5_dp*dt*(/ -p%x(1)*p%x(3), -p%x(2)*p%x(3), 1 + p%x(3)**2 /)
    w = p%v + 0.5_dp*dt*e
    p%v = w + cross(w + cross(w, t), 2*t/(1 + dot_product(t, t))) + 0.5_dp*dt*e
    p%x = p%x + dt*p%v
    p%lost = abs(p%x(3)) > 2
  end subroutine
end module

program tracers
  use particles
  implicit none
  type(particle), allocatable :: swarm(:)
!HPF$ DISTRIBUTE swarm(BLOCK)
  integer :: n, steps, step, i, bin, histogram(8)
  real(dp) :: energy
  character(len=8) :: arg

  call get_command_argument(1, arg)
  n = merge(200000, 101, arg == 'large')
  steps = merge(500, 100, arg == 'large')
  allocate(swarm(n))
  do i = 1, n
    swarm(i)%x = 0.2_dp*(/ sin(1.0_dp*i), cos(2.0_dp*i), sin(3.0_dp*i) /)
    swarm(i)%v = (/ 0.5_dp*cos(5.0_dp*i), 0.5_dp*sin(7.0_dp*i), 0.8_dp*cos(11.0_dp*i) /)
    swarm(i)%lost = .false.
  end do
  do step = 1, steps
!HPF$ INDEPENDENT
    do i = 1, n
      if (.not. swarm(i)%lost) call push(swarm(i), 0.04_dp)
    end do
    if (mod(step, 100) == 0) print '(a, i5, i8)', 'lost at step', step, count(swarm%lost)
  end do
  histogram = 0
!HPF$ INDEPENDENT, NEW(energy, bin), REDUCTION(histogram)
  do i = 1, n
    energy = 0.5_dp*sum(swarm(i)%v**2)
    bin = min(8, 1 + int(16*energy))
    histogram(bin) = histogram(bin) + 1
  end do
  print '(8i8)', histogram
end program
