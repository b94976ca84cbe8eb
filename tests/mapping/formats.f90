! Each distribution format and each way to name processors, with copies between all of them.
! PROCS: 1 2 3 4 7
! FLAGS: -Werror=replicated
program formats
  implicit none
  integer, parameter :: n = 17, m = 7
  integer, dimension(n, m) :: blocks, rows, columns, tiles, cycles, strips, wide
  integer :: i, j
!HPF$ PROCESSORS line(NUMBER_OF_PROCESSORS())
!HPF$ DISTRIBUTE blocks(BLOCK, BLOCK)
!HPF$ DISTRIBUTE rows(BLOCK, *) ONTO line
!HPF$ DISTRIBUTE (*, BLOCK) ONTO line :: columns
!HPF$ DISTRIBUTE tiles(MULTI, MULTI)
!HPF$ DISTRIBUTE cycles(CYCLIC, CYCLIC(2))
!HPF$ DISTRIBUTE strips(*, CYCLIC(3))
!HPF$ DISTRIBUTE wide(BLOCK(17), *)
  forall (i = 1:n, j = 1:m) blocks(i, j) = mod(3 * i + j * j, 11)
  rows = blocks + 1
  columns = 2 * rows - blocks
  tiles = columns + rows
  cycles = tiles
  strips = cycles - columns
  wide = strips * blocks
  print '(17i5)', wide

  cycles(2:n, 2:m) = cycles(1:n - 1, 2:m) + tiles(2:n, 1:m - 1)
  strips(:, 1:m - 2) = strips(:, 3:m) - cycles(:, 2:m - 1)
  tiles(n:1:-1, :) = strips + wide
  print '(17i5)', tiles
end program
