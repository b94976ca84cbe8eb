! A Bose-Einstein condensate in a trap: the complex Gross-Pitaevskii equation in 3D, by Runge-Kutta.
! Communication: shadows of complex arrays that are passed to a module procedure.
! large: yes
module gpe
  implicit none
  integer, parameter :: dp = selected_real_kind(14)
  complex(dp), parameter :: eye = (0.0_dp, 1.0_dp)
  real(dp) :: h, coupling = 50
contains
  subroutine derivative(n, psi, trap, dpsi)
    integer, intent(in) :: n
    complex(dp), intent(in) :: psi(0:n+1,0:n+1,0:n+1)
    real(dp), intent(in) :: trap(n,n,n)
    complex(dp), intent(out) :: dpsi(n,n,n)
    complex(dp) :: lap
    integer :: i, j, k
    do k = 1, n
      do j = 1, n
        do i = 1, n
          lap = (psi(i-1,j,k) + psi(i+1,j,k) + psi(i,j-1,k) + psi(i,j+1,k) &
               + psi(i,j,k-1) + psi(i,j,k+1) - 6*psi(i,j,k))/h**2
          dpsi(i,j,k) = -eye*(-0.5_dp*lap &
              + (trap(i,j,k) + coupling*real(psi(i,j,k)*conjg(psi(i,j,k))))*psi(i,j,k))
        end do
      end do
    end do
  end subroutine
end module

program condensate
  use gpe
  implicit none
  complex(dp), allocatable :: psi(:,:,:), stage(:,:,:), slope(:,:,:), total(:,:,:)
  real(dp), allocatable :: trap(:,:,:), x(:)
!HPF$ DISTRIBUTE psi(*,*,BLOCK)
!HPF$ ALIGN (i,j,k) WITH psi(i,j,k) :: stage, slope, total, trap
  real(dp), parameter :: advance(4) = (/ 0.5_dp, 0.5_dp, 1.0_dp, 0.0_dp /)
  real(dp), parameter :: weight(4) = (/ 1, 2, 2, 1 /)/6.0_dp
  real(dp) :: dt
  integer :: n, steps, step, s, i, j, k
  character(len=8) :: arg

  call get_command_argument(1, arg)
  n = merge(72, 10, arg == 'large')
  steps = merge(130, 4, arg == 'large')
  allocate(psi(0:n+1,0:n+1,0:n+1), stage(0:n+1,0:n+1,0:n+1))
  allocate(slope(n,n,n), total(n,n,n), trap(n,n,n), x(n))
  h = 10.0_dp/(n + 1)
  dt = 0.02_dp*h**2
  x = (/ (i*h - 5, i = 1, n) /)
  psi = 0
  do k = 1, n
    do j = 1, n
      do i = 1, n
        trap(i,j,k) = 0.5_dp*(x(i)**2 + 1.2_dp*x(j)**2 + 2*x(k)**2)
        psi(i,j,k) = 0.3_dp*cmplx(x(i) - 0.5_dp, x(j), dp)*exp(-trap(i,j,k))
      end do
    end do
  end do
  do step = 1, steps
    stage = psi
    total = 0
    do s = 1, 4
      call derivative(n, stage, trap, slope)
      total = total + weight(s)*slope
      if (s < 4) stage(1:n,1:n,1:n) = psi(1:n,1:n,1:n) + advance(s)*dt*slope
    end do
    psi(1:n,1:n,1:n) = psi(1:n,1:n,1:n) + dt*total
  end do
  print '(a, es16.8)', 'norm', sum(abs(psi)**2)*h**3
  print '(a, es16.8)', 'trap energy', sum(trap*abs(psi(1:n,1:n,1:n))**2)*h**3
  print '(a, 2es16.8)', 'centre', psi(n/2,n/2,n/2)
end program
