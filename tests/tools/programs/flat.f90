! A time loop whose steps run together, around a flattened grid.
program flat
  implicit none
  integer, parameter :: nx = 500, ny = 4000
  real(8) :: u(nx*ny), v(nx*ny)
!HPF$ DISTRIBUTE (BLOCK) :: u, v
  integer :: i, j, time
  u = 1; v = 0
  do time = 1, 100
    do j = 1, ny
      do i = 2, nx - 1
        v(i + (j-1)*nx) = u(i - 1 + (j-1)*nx) + u(i + 1 + (j-1)*nx)
      end do
    end do
    u = v / 2
  end do
  print *, u(77)
end program
