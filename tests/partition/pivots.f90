! Loops that are parallel but for the one iteration that writes what the others read.
! PROCS: 1 3
! FLAGS: -Werror=replicated -O1
program pivots
  implicit none
  integer, parameter :: n = 11
  integer :: d(n,n), v(0:n), i, j, k
!HPF$ DISTRIBUTE d(*,BLOCK)
!HPF$ DISTRIBUTE v(CYCLIC)

  forall (i = 1:n, j = 1:n) d(i,j) = 1 + mod(i * j + 3 * i, 17)
  do k = 1, n
    do j = 1, n
      do i = 1, n
        d(i,j) = mod(d(i,j) + d(i,k) * d(k,j), 101)
      end do
    end do
  end do
  print '(11i4)', d
  forall (i = 0:n) v(i) = i * i
  do k = 0, n
    do i = 2, n - 2
      v(i) = mod(v(i) + 3 * v(k), 103)
    end do
    print *, i, sum(v)
  end do
end program pivots
