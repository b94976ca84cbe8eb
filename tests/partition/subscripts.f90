! Periodic, clamped, reversed, transposed, strided and fixed subscripts, and triangular loops.
! PROCS: 1 2 3 7
! FLAGS: -Werror=replicated
! DUMP comm: window of u
! FLAGS: -fno-partition -w
program subscripts
  implicit none
  call work(1)
  call work(4)
  call work(13)
contains
  subroutine work(n)
    integer, intent(in) :: n
    integer :: u(n, n), v(n, n), i, j
!HPF$ DISTRIBUTE (BLOCK, BLOCK) :: u, v
    forall (i = 1:n, j = 1:n) u(i, j) = mod(3 * i + j * j, 11)
    do j = 1, n
      do i = 1, n
        v(i, j) = u(mod(i, n) + 1, j) - u(i, modulo(j - 2, n) + 1) + 3 * u(max(i - 1, 1), j)
      end do
    end do
    print '(13i5)', v
    do j = 1, n
      do i = j, n
        v(i, j) = u(j, i) - 2 * u(n + 1 - i, j) + u(1, j) * u(n, n)
      end do
    end do
    print '(13i5)', v
    do j = n, 1, -3
      do i = 1 + mod(j, 2), n, 2
        u(i, j) = v((i + 1) / 2, j) + u(i, j)
      end do
    end do
    print '(13i5)', u
  end subroutine
end program
