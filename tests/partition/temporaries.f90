! Array statements that read what they assign need a temporary, which no rank holds whole.
! PROCS: 1 2 3 7
! FLAGS: -Werror=replicated
program temporaries
  implicit none
  call work(3, 2)
  call work(14, 9)
contains
  subroutine work(n, m)
    integer, intent(in) :: n, m
    integer :: u(n, m), v(n, m), i, j
!HPF$ DISTRIBUTE (BLOCK, BLOCK) :: u, v
    forall (i = 1:n, j = 1:m) u(i, j) = mod(3 * i + j * j, 11)
    v = 2 * u
    u(2:n - 1, :) = u(1:n - 2, :) - u(3:n, :)
    v = cshift(v, 1, 2) + eoshift(v, -1)
    where (u(1:n - 2, :) > 0) u(2:n - 1, :) = u(1:n - 2, :) + u(3:n, :)
    where (v(:, 1:m - 1) > 15)
      v(:, 2:m) = v(:, 1:m - 1) + 1
    elsewhere
      v(:, 2:m) = u(:, 1:m - 1) - v(:, 1:m - 1)
    end where
    forall (i = 2:n - 1, j = 1:m, v(i - 1, j) > 0)
      u(i, j) = u(i - 1, j) + v(i + 1, j)
      v(i, j) = v(i - 1, j) - v(i + 1, j) + u(i, j)
    end forall
    u(1:n:2, :) = cshift(u(1:n:2, :), -1)
    print '(14i5)', u, v
  end subroutine
end program
