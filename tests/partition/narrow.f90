! Kernels on 4-byte data, whose cores run on twice the lanes. All values are exact.
! PROCS: 1 3
! FLAGS: -Werror=replicated -O1
! DUMP c: rt_store_all_f32x2
! DUMP c: rt_select_i32x2
! DUMP c: rt_half_f32
! FLAGS: -O1 -march=x86-64
program narrow
  implicit none
  integer, parameter :: n = 157, m = 6
  real :: u(n,m), v(n,m), weight(2:n), most
  integer :: k(0:n,m), i, j, total
  logical :: hot(n,m)
  double precision :: squares
!HPF$ DISTRIBUTE (BLOCK,BLOCK) :: u, v, hot
!HPF$ DISTRIBUTE k(*,BLOCK)

  forall (i = 1:n, j = 1:m) u(i,j) = mod(i * i + 3 * j, 23) - 9
  forall (i = 0:n, j = 1:m) k(i,j) = mod(i * 5 + j, 31) - 11
  weight = [(mod(i, 4), i = 2, n)]
  v = 0
  print *, sum(u), sum(k)
  most = -1
  squares = 0
  do j = 2, m - 1
    do i = 2, n - 1
      v(i,j) = 0.25 * (u(i-1,j) + u(i+1,j) + u(i,j-1) + u(i,j+1)) + weight(i) * sqrt(u(i,j)**2)
      most = max(most, abs(v(i,j) - u(i,j)))
      squares = squares + dble(v(i,j))**2
    end do
  end do
  print *, most, squares
  hot = v > 3 .neqv. u < 0
  print *, count(hot)
  do j = 1, m
    do i = 3, n
      if (hot(i,j)) then
        u(i,j) = min(v(i,j), weight(i - 1))
      else if (u(i,j) > 2) then
        u(i,j) = merge(-u(i,j), real(int(v(i,j))), v(i,j) < 1)
      end if
    end do
  end do
  total = 0
  do j = 1, m
    do i = 5, n - 2
      where (k(i:i,j) > 3) k(i:i,j) = modulo(-k(i:i,j), 7)
    end do
  end do
  where (k(2:n,:) < -2) k(2:n,:) = mod(k(2:n,:), 5) * abs(k(2:n,:))
  do j = 1, m
    do i = 1, n
      if (k(i,j) /= 4) total = total + max(k(i,j), -3)
    end do
  end do
  print *, total
  print '(16f7.2)', u, v
  print '(20i5)', k
  ! MERGE skips the divisions by zero.
  k = merge(1000 / k, 7, k /= 0)
  print *, sum(k), sum(merge(k, mod(k, command_argument_count()), command_argument_count() == 0))
end program narrow
