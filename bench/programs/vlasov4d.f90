! Free streaming and gyration of a plasma in a 4D phase space (x, y, vx, vy), by upwind differences.
! Communication: periodic shadows in x and y; the velocity moments are local.
! large: yes
program vlasov
  implicit none
  integer, parameter :: dp = kind(1.d0)
  real(dp), parameter :: pi = 3.141592653589793_dp, vmax = 4
  real(dp), allocatable :: f(:,:,:,:), g(:,:,:,:), density(:,:), ex(:,:), ey(:,:), v(:)
!HPF$ DISTRIBUTE f(*,*,BLOCK,BLOCK)
!HPF$ ALIGN g WITH f
!HPF$ ALIGN (i,j) WITH f(*,*,i,j) :: density, ex, ey
  real(dp) :: dx, dv, dt, ax, ay, change
  integer :: nx, nv, steps, step, i, j, k, l, im, ip, jm, jp
  character(len=8) :: arg

  call get_command_argument(1, arg)
  nx = merge(56, 7, arg == 'large')
  nv = merge(36, 6, arg == 'large')
  steps = merge(70, 4, arg == 'large')
  allocate(f(0:nv+1,0:nv+1,nx,nx), g(nv,nv,nx,nx), density(nx,nx), ex(nx,nx), ey(nx,nx), v(nv))
  dx = 4*pi/nx
  dv = 2*vmax/nv
  dt = 0.04_dp*min(dx, dv)
  do k = 1, nv
    v(k) = -vmax + (k - 0.5_dp)*dv
  end do
  f = 0
  forall (k = 1:nv, l = 1:nv, i = 1:nx, j = 1:nx) &
    f(k,l,i,j) = exp(-(v(k)**2 + v(l)**2)/2)/(2*pi)*(1 + 0.1_dp*cos(i*dx/2)*sin(j*dx/2 + 1))

  do step = 1, steps
    do j = 1, nx
      do i = 1, nx
        density(i,j) = sum(f(1:nv,1:nv,i,j))*dv**2
      end do
    end do
    ! Boltzmann electrons: the potential is the logarithm of the density.
    ex = -log(cshift(density, 1, 1)/cshift(density, -1, 1))/(2*dx)
    ey = -log(cshift(density, 1, 2)/cshift(density, -1, 2))/(2*dx)
!HPF$ INDEPENDENT, NEW(i, k, l, im, ip, jm, jp, ax, ay, change)
    do j = 1, nx
      jm = modulo(j - 2, nx) + 1
      jp = mod(j, nx) + 1
      do i = 1, nx
        im = modulo(i - 2, nx) + 1
        ip = mod(i, nx) + 1
        do l = 1, nv
          do k = 1, nv
            ax = ex(i,j) + v(l)
            ay = ey(i,j) - v(k)
            change = (max(v(k), 0.0_dp)*(f(k,l,i,j) - f(k,l,im,j)) &
                    + min(v(k), 0.0_dp)*(f(k,l,ip,j) - f(k,l,i,j)) &
                    + max(v(l), 0.0_dp)*(f(k,l,i,j) - f(k,l,i,jm)) &
                    + min(v(l), 0.0_dp)*(f(k,l,i,jp) - f(k,l,i,j)))/dx &
                   + (max(ax, 0.0_dp)*(f(k,l,i,j) - f(k-1,l,i,j)) &
                    + min(ax, 0.0_dp)*(f(k+1,l,i,j) - f(k,l,i,j)) &
                    + max(ay, 0.0_dp)*(f(k,l,i,j) - f(k,l-1,i,j)) &
                    + min(ay, 0.0_dp)*(f(k,l+1,i,j) - f(k,l,i,j)))/dv
            g(k,l,i,j) = f(k,l,i,j) - dt*change
          end do
        end do
      end do
    end do
    f(1:nv,1:nv,:,:) = g
  end do
  print '(a, es16.8)', 'mass', sum(density)*dx**2
  print '(a, es16.8)', 'field energy', sum(ex**2 + ey**2)*dx**2/2
end program
