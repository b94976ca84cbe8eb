! Scalars that carry a recurrence, or hold a value of an outer loop, do not stop partitioning.
! PROCS: 1 2 4 7
! FLAGS: -Werror=replicated
! TOLERANCE: 1e-12
! DUMP cp: sweeps +y, vectors along x
program carried_scalars
  implicit none
  integer, parameter :: nx = 13, ny = 17
  real(8) :: b(nx,ny), u(nx,ny), w(nx,ny), gam(ny), bet, edge
  integer :: total(ny), count, i, j
!HPF$ DISTRIBUTE u(MULTI,MULTI)
!HPF$ ALIGN WITH u :: b, w
!HPF$ DISTRIBUTE total(BLOCK)

  forall (i = 1:nx, j = 1:ny) b(i,j) = 4 + mod(i + 2*j, 5)
  forall (i = 1:nx, j = 1:ny) u(i,j) = mod(i*j, 7)
  do i = 1, nx
    bet = b(i,1)
    u(i,1) = u(i,1)/bet
    do j = 2, ny
      gam(j) = -1/bet
      bet = b(i,j) + gam(j)
      u(i,j) = (u(i,j) + u(i,j-1))/bet
    end do
    do j = ny-1, 1, -1
      u(i,j) = u(i,j) - gam(j+1)*u(i,j+1)
    end do
  end do

  do j = 1, ny
    edge = 2*u(1,j)
    do i = 1, nx
      w(i,j) = u(i,j) - edge
    end do
  end do

  count = 3
  do j = 1, ny
    count = count + mod(j*j, 5)
    total(j) = count
  end do
  print '(4es20.12)', u(:,2), w(nx,:)
  print '(20i4)', total
end program carried_scalars
