! Line sweeps along each axis of u(2, nx, ny, nz), with scratch for each line.
forall (m = 1:2, i = 1:nx, j = 1:ny, k = 1:nz) u(m, i, j, k) = mod(3 * i + j * j + 5 * k + m, 11)

! Elimination behind and substitution back, along the contiguous axis.
do k = 1, nz
  do j = 1, ny
    factor(1) = u(2, 1, j, k)
    do i = 2, nx
      factor(i) = abs(u(2, i, j, k) - factor(i - 1))
      u(1, i, j, k) = u(1, i, j, k) - u(1, i - 1, j, k) + factor(i)
    end do
    do i = nx - 1, 1, -1
      u(1, i, j, k) = u(1, i, j, k) * factor(i) - u(1, i + 1, j, k)
    end do
  end do
end do

! Elimination of the two rows ahead.
do k = 1, nz
  do j = 1, ny - 2
    do i = 1, nx
      pivot = u(1, i, j, k) / 2
      u(1, i, j + 1, k) = u(1, i, j + 1, k) - pivot
      u(2, i, j + 2, k) = u(2, i, j + 2, k) + pivot - u(2, i, j, k)
    end do
  end do
end do

! Backwards from two planes.
do k = nz - 2, 1, -1
  u(:, :, :, k) = u(:, :, :, k) + u(:, :, :, k + 1) - u(:, :, :, k + 2)
end do
print *, u
