! Tiles of width 0, 1 and 2 under a stencil of radius 2, with a declared shadow that is too narrow
! for it, one that is wider, and an inferred one.
! PROCS: 1 2 3 5 7
! FLAGS: -Werror=replicated
program thin_tiles
  implicit none
  integer :: n
  do n = 0, 14
    call work(n, 1 + mod(2 * n, 7))
  end do
contains
  subroutine work(n, m)
    integer, intent(in) :: n, m
    integer, dimension(-1:n - 2, m) :: narrow, wide, multi
    integer :: i, j, step
!HPF$ DISTRIBUTE narrow(BLOCK, *)
!HPF$ DISTRIBUTE wide(BLOCK, BLOCK)
!HPF$ DISTRIBUTE multi(MULTI, MULTI)
!HPF$ SHADOW narrow(1:0, 0)
!HPF$ SHADOW wide(3, 3)
    forall (i = -1:n - 2, j = 1:m) narrow(i, j) = mod(i * i + 5 * j, 11)
    wide = narrow
    multi = narrow
    do step = 1, 2
      narrow(1:n - 4, :) = narrow(-1:n - 6, :) - 2 * narrow(3:n - 2, :) + narrow(2:n - 3, :)
      wide(1:n - 4, 3:m) = wide(-1:n - 6, 1:m - 2) - 2 * wide(3:n - 2, 2:m - 1)
      multi(1:n - 4, 3:m) = multi(-1:n - 6, 1:m - 2) - 2 * multi(3:n - 2, 2:m - 1)
    end do
    print '(20i4)', narrow, wide, multi
  end subroutine
end program
