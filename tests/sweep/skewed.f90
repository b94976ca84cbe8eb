! Wavefronts that run along diagonals: in each direction, with boundaries, selections and conditions.
! PROCS: 1 2 5
! FLAGS: -Werror=replicated -O1
! DUMP c: rt_skewed_rows
program skewed
  implicit none
  integer, parameter :: n = 11, m = 21
  integer :: a(n,m), w(5,m,4), i, j, k, most, at_i, at_j, last
!HPF$ DISTRIBUTE a(BLOCK,BLOCK)
!HPF$ DISTRIBUTE w(BLOCK,*,BLOCK)

  forall (i = 1:n, j = 1:m) a(i,j) = mod(3 * i + j * j, 11)
  forall (i = 1:5, j = 1:m, k = 1:4) w(i,j,k) = mod(i * j + 5 * k, 13)
  most = -1
  do j = m - 1, 1, -1
    a(1,j) = mod(a(1,j) + a(1,j+1), 7)
    a(2,j) = mod(a(1,j) + a(2,j+1), 5)
    do i = 3, n
      a(i,j) = mod(a(i-1,j) + 2 * a(i-2,j+1) + 3 * a(i,j+1), 9)
      if (a(i,j) > most) then
        most = a(i,j)
        at_i = i
        at_j = j
      end if
    end do
  end do
  print *, most, at_i, at_j
  do k = 2, 4
    do j = 2, m - 1
      do i = 4, 1, -1
        if (w(i+1,j,k) > w(i,j-1,k)) then
          last = w(i+1,j,k) + w(i,j,k-1)
          w(i,j,k) = mod(last + w(i,j+1,k), 17)
        end if
      end do
    end do
  end do
  print '(21i3)', a, w, last
end program skewed
