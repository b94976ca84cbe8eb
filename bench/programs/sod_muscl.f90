! A shock tube: the 1D Euler equations with MUSCL slopes, a minmod limiter and the HLL flux.
! Communication: one-cell shifts, and a maximum for the time step.
! large: yes
module gas
  implicit none
  integer, parameter :: dp = kind(1.d0)
  real(dp), parameter :: gam = 1.4_dp
contains
  elemental function minmod(a, b) result(s)
    real(dp), intent(in) :: a, b
    real(dp) :: s
    if (a*b <= 0) then
      s = 0
    else if (abs(a) < abs(b)) then
      s = a
    else
      s = b
    end if
  end function

  pure subroutine hll(wl, wr, f)
    real(dp), intent(in) :: wl(3), wr(3)
    real(dp), intent(out) :: f(3)
    real(dp) :: ul(3), ur(3), fl(3), fr(3), cl, cr, sl, sr
    cl = sqrt(gam*wl(3)/wl(1))
    cr = sqrt(gam*wr(3)/wr(1))
    sl = min(wl(2) - cl, wr(2) - cr)
    sr = max(wl(2) + cl, wr(2) + cr)
    ul = (/ wl(1), wl(1)*wl(2), wl(3)/(gam-1) + 0.5_dp*wl(1)*wl(2)**2 /)
    ur = (/ wr(1), wr(1)*wr(2), wr(3)/(gam-1) + 0.5_dp*wr(1)*wr(2)**2 /)
    fl = (/ ul(2), ul(2)*wl(2) + wl(3), wl(2)*(ul(3) + wl(3)) /)
    fr = (/ ur(2), ur(2)*wr(2) + wr(3), wr(2)*(ur(3) + wr(3)) /)
    if (sl >= 0) then
      f = fl
    else if (sr <= 0) then
      f = fr
    else
      f = (sr*fl - sl*fr + sl*sr*(ur - ul))/(sr - sl)
    end if
  end subroutine
end module

program sod
  use gas
  implicit none
  real(dp), allocatable :: u(:,:), w(:,:), slope(:,:), flux(:,:)
!HPF$ DISTRIBUTE u(*,BLOCK)
!HPF$ ALIGN (*,i) WITH u(*,i) :: w, slope, flux
  real(dp) :: dx, dt, t, smax
  integer :: n, steps, step, i
  character(len=8) :: arg

  call get_command_argument(1, arg)
  n = merge(50000, 97, arg == 'large')
  steps = merge(1200, 30, arg == 'large')
  allocate(u(3,-1:n+2), w(3,-1:n+2), slope(3,0:n+1), flux(3,0:n))
  dx = 1.0_dp/n
  do i = 1, n
    if (2*i <= n) then
      u(:,i) = (/ 1.0_dp, 0.0_dp, 2.5_dp /)
    else
      u(:,i) = (/ 0.125_dp, 0.0_dp, 0.25_dp /)
    end if
    u(1,i) = u(1,i)*(1 + 0.1_dp*sin(40*i*dx))
  end do

  t = 0
  do step = 1, steps
    u(:,0) = u(:,1)
    u(:,-1) = u(:,1)
    u(:,n+1) = u(:,n)
    u(:,n+2) = u(:,n)
    w(1,:) = u(1,:)
    w(2,:) = u(2,:)/u(1,:)
    w(3,:) = (gam-1)*(u(3,:) - 0.5_dp*u(2,:)*w(2,:))
    smax = maxval(abs(w(2,1:n)) + sqrt(gam*w(3,1:n)/w(1,1:n)))
    dt = 0.4_dp*dx/smax
    slope = minmod(w(:,0:n+1) - w(:,-1:n), w(:,1:n+2) - w(:,0:n+1))
!HPF$ INDEPENDENT
    do i = 0, n
      call hll(w(:,i) + 0.5_dp*slope(:,i), w(:,i+1) - 0.5_dp*slope(:,i+1), flux(:,i))
    end do
    u(:,1:n) = u(:,1:n) - dt/dx*(flux(:,1:n) - flux(:,0:n-1))
    t = t + dt
  end do
  print '(a, es16.8)', 'time', t
  print '(a, 3es16.8)', 'totals', sum(u(:,1:n), dim=2)*dx
  print '(a, 3es16.8)', 'middle', u(:,n/2)
end program
