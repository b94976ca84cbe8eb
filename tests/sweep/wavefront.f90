! Recurrences along two axes at once, from each corner, and along a cyclic axis.
! PROCS: 1 2 3 4 5 7
! FLAGS: -Werror=replicated
! DUMP cp: sweeps +x, sweeps +y, scalar
! DUMP cp: sweeps -x, sweeps +y, scalar
! DUMP cp: sweeps +x, sweeps -y, scalar
program wavefront
  implicit none
  integer, parameter :: n = 13, m = 9
  integer, dimension(n, m) :: blocks, tiles, cycles
  integer :: i, j
!HPF$ DISTRIBUTE blocks(BLOCK, BLOCK)
!HPF$ DISTRIBUTE tiles(MULTI, MULTI)
!HPF$ DISTRIBUTE cycles(CYCLIC(2), CYCLIC)
  forall (i = 1:n, j = 1:m) blocks(i, j) = mod(3 * i + j * j, 11)
  tiles = blocks
  cycles = blocks
  do j = 2, m - 1
    do i = 2, n - 1
      blocks(i, j) = mod(blocks(i - 1, j) + 2 * blocks(i + 1, j) + 3 * blocks(i, j - 1) &
                         + 5 * blocks(i, j + 1), 97)
    end do
  end do
  do j = 2, m
    do i = n - 1, 1, -1
      tiles(i, j) = mod(tiles(i + 1, j) + 2 * tiles(i, j - 1) + 3 * tiles(i + 1, j - 1), 97)
    end do
  end do
  do i = 2, n
    do j = m - 1, 1, -1
      cycles(i, j) = mod(cycles(i - 1, j) + 2 * cycles(i, j + 1), 97)
    end do
  end do
  print '(13i3)', blocks, tiles, cycles
end program
