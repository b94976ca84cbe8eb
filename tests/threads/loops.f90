! PROCS: 1 3
! FLAGS: -O1 -fopenmp -Werror=replicated
! ENV: OMP_NUM_THREADS=3 HPF_GRAIN=2
! DUMP c: pragma omp parallel
! Every kind of partitioned loop among threads. HPF_GRAIN makes them share even small ones.
program loops
  implicit none
  integer, parameter :: n = 53, m = 41
  integer :: a(n, m), b(n, m), c(19, 17, 15), x(900), y(900), link(900)
  integer :: rows(n), counts(0:6), work(n), table(m)
  integer :: i, j, k, t, total, top, at_i, at_j, last
  logical :: all_small
!HPF$ DISTRIBUTE (BLOCK, BLOCK) :: a, b
!HPF$ DISTRIBUTE (MULTI, MULTI, MULTI) :: c
!HPF$ DISTRIBUTE (BLOCK) :: x, y, link

  forall (i = 1:n, j = 1:m) a(i, j) = mod(i * 7 + j * j, 101)
  b = 0
  do t = 1, 11
    b(2:n-1, 2:m-1) = mod(a(1:n-2, 2:m-1) + a(3:n, 2:m-1) + a(2:n-1, 1:m-2) + a(2:n-1, 3:m), 997)
    a(2:n-1, 2:m-1) = b(2:n-1, 2:m-1) + t
    total = sum(a(2:n-1, 2:m-1))
    print *, 'step', t, total
  end do

  do j = 2, m
    do i = 2, n
      a(i, j) = mod(a(i, j) + a(i-1, j) + 2 * a(i, j-1), 1009)
    end do
  end do
  print *, 'wavefront', a(n, m), sum(a)

  forall (i = 1:19, j = 1:17, k = 1:15) c(i, j, k) = mod(i * j + k, 13)
  do k = 1, 15
    do j = 1, 17
      do i = 2, 19
        work(i) = c(i, j, k) + 1
        c(i, j, k) = mod(c(i, j, k) + 3 * c(i-1, j, k), 251)
      end do
      do i = 18, 2, -1
        c(i, j, k) = mod(c(i, j, k) + work(i) * c(i+1, j, k), 251)
      end do
    end do
  end do
  do k = 2, 15
    c(:, :, k) = mod(c(:, :, k) + 5 * c(:, :, k-1), 251)
  end do
  print *, 'sweeps', sum(c), c(3, 4, 15)

  total = 5
  top = -1
  counts = 1
  rows = 2
  all_small = .true.
  do j = 1, m
    do i = 1, n
      total = total + a(i, j)
      counts(mod(a(i, j), 7)) = counts(mod(a(i, j), 7)) + 1
      rows(i) = rows(i) + a(i, j)
      all_small = all_small .and. a(i, j) < 1008
      if (mod(a(i, j), 50) > top) then
        top = mod(a(i, j), 50)
        at_i = i
        at_j = j
      end if
      if (mod(a(i, j), 11) == 0) last = i + 100 * j
    end do
  end do
  print *, 'reductions', total, all_small, top, at_i, at_j, last
  print *, counts, rows(1), rows(n), maxloc(a), minval(a)

  do j = 1, m
    table(j) = a(1, j) * 2
  end do
  do j = 1, m
    do i = j, n
      b(i, j) = collatz(a(i, j) + 1)
    end do
  end do
  print *, 'triangle', sum(table), sum(b)

  do j = 1, m
    do i = 1, n
      do k = 1, m - 3
        b(i, j) = b(i, j) + k * table(k)
      end do
    end do
  end do
  print *, 'inner loop', sum(mod(b, 1000))

  forall (i = 1:900) link(i) = mod(i * 7, 900) + 1
  forall (i = 1:900) x(i) = mod(i * i, 37)
  y = x(link)
  do i = 1, 900
    y(link(i) / 3 + 1) = y(link(i) / 3 + 1) + x(i)
  end do
  x(link) = y
  print *, 'irregular', sum(x * link), x(17)
contains
  pure integer function collatz(start)
    integer, intent(in) :: start
    integer :: seen(20000)
    collatz = 1
    seen(1) = start
    do while (seen(collatz) /= 1)
      seen(collatz + 1) = merge(seen(collatz) / 2, 3 * seen(collatz) + 1, mod(seen(collatz), 2) == 0)
      collatz = collatz + 1
    end do
  end function
end program
