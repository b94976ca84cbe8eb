! Gray-Scott reaction and diffusion on a torus, in single precision, array syntax and Heun's method.
! Communication: CSHIFT inside a function with an array result.
! large: yes
program gray_scott
  implicit none
  real, parameter :: du = 0.16, dv = 0.08, feed = 0.035, kill = 0.06, dt = 0.5
  real, allocatable, dimension(:,:) :: u, v, u1, v1, ru, rv
!HPF$ DISTRIBUTE u(BLOCK,BLOCK)
!HPF$ ALIGN WITH u :: v, u1, v1, ru, rv
  integer :: n, steps, step, i, j
  character(len=8) :: arg

  call get_command_argument(1, arg)
  n = merge(600, 21, arg == 'large')
  steps = merge(250, 10, arg == 'large')
  allocate(u(n,n), v(n,n), u1(n,n), v1(n,n), ru(n,n), rv(n,n))
  forall (i = 1:n, j = 1:n) v(i,j) = 0.01 + merge(0.25, 0.0, mod(i/5 + 2*(j/7), 5) == 0)
  u = 1 - 2*v
  do step = 1, steps
    ru = du*laplacian(u) - u*v**2 + feed*(1 - u)
    rv = dv*laplacian(v) + u*v**2 - (feed + kill)*v
    u1 = u + dt*ru
    v1 = v + dt*rv
    u = u + 0.5*dt*(ru + du*laplacian(u1) - u1*v1**2 + feed*(1 - u1))
    v = v + 0.5*dt*(rv + dv*laplacian(v1) + u1*v1**2 - (feed + kill)*v1)
  end do
  print '(a, 2f8.3)', 'means', sum(dble(u))/n**2, sum(dble(v))/n**2
  print '(a, 2f8.3)', 'range', minval(u), maxval(v)
contains
  function laplacian(a) result(l)
    real, intent(in) :: a(:,:)
    real :: l(size(a,1), size(a,2))
!HPF$ DISTRIBUTE a(BLOCK,BLOCK)
!HPF$ ALIGN l WITH a
    l = cshift(a, 1, 1) + cshift(a, -1, 1) + cshift(a, 1, 2) + cshift(a, -1, 2) - 4*a
  end function
end program
