! Loops over arrays that lie on one template shifted, permuted, strided, reversed or collapsed.
! PROCS: 1 2 3 6
! FLAGS: -Werror=replicated
program templates
  implicit none
  call work(7, 5)
  call work(2, 11)
contains
  subroutine work(n, m)
    integer, intent(in) :: n, m
    integer :: cells(n, m), faces(0:n, m), turned(m, n), coarse(n / 2, m), mirror(n, m)
    integer :: vectors(3, n, m), edge(n), i, j
!HPF$ TEMPLATE space(0:n + 1, m)
!HPF$ DISTRIBUTE space(BLOCK, BLOCK)
!HPF$ ALIGN cells(i, j) WITH space(i, j)
!HPF$ ALIGN faces(i, j) WITH space(i + 1, j)
!HPF$ ALIGN turned(j, i) WITH space(i, j)
!HPF$ ALIGN coarse(i, j) WITH cells(2 * i, j)
!HPF$ ALIGN mirror(i, j) WITH cells(n + 1 - i, j)
!HPF$ ALIGN vectors(*, :, :) WITH cells(:, :)
!HPF$ ALIGN edge(i) WITH cells(i, 1)
    forall (i = 0:n, j = 1:m) faces(i, j) = mod(3 * i + j * j, 11)
    do j = 1, m
      do i = 1, n
        cells(i, j) = faces(i, j) - 2 * faces(i - 1, j)
        turned(j, i) = cells(i, j) + i
      end do
    end do
    coarse = cells(2:n:2, :) + cells(1:n - 1:2, :)
    mirror = cells(n:1:-1, :)
    edge = cells(:, 1) + cells(:, m)
    do j = 1, m
      do i = 1, n
        vectors(:, i, j) = [turned(j, i), mirror(i, j), edge(i)]
      end do
    end do
    print '(15i4)', coarse, vectors
  end subroutine
end program
