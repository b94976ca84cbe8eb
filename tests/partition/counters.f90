! Counters that advance by a fixed amount do not keep a nest serial.
! PROCS: 1 4
! FLAGS: -O0 -Werror=replicated
! INPUT: 7 5
! INPUT: 0 3
! INPUT: 4 0
program counters
  integer :: a(7, 5), b(7, 5), v(35), i, j, k, n, m, turn
  integer(8) :: long
!HPF$ DISTRIBUTE (BLOCK, BLOCK) :: a, b
  forall (i = 1:7, j = 1:5) b(i, j) = 100 * i * j
  v = [(i * i, i = 1, 35)]
  do turn = 1, 3
    read *, n, m
    a = 0
    k = turn
    do j = 1, m
      do i = 1, n
        k = k + 1
        a(i, j) = b(i, j) + k
      end do
    end do
    print *, k, a

    k = 1
    long = 2_8**40
    do j = m, 2, -1
      long = long - n
      do i = 2, n, 2
        a(i, j) = a(i, j) + v(k) + mod(long, 1000_8)
        k = 2 + k
        long = long + 3
      end do
      a(1, j) = b(1, j) + k
    end do
    print *, k, long, a
  end do
end program
