! A loop that may stop the program is partitioned, and reports the first iteration that fails.
! PROCS: 1 3 4
! FLAGS: -Werror=replicated
! EXIT: 3
! OUTPUT: 5050
! OUTPUT: zero at  9  4 after    13
program halt
  implicit none
  integer :: a(10, 10), i, j
!HPF$ DISTRIBUTE a(BLOCK, BLOCK)
  forall (i = 1:10, j = 1:10) a(i, j) = i + 10 * (j - 1)
  do j = 1, 10
    do i = 1, 10
      if (a(i, j) < 0) stop 'negative'
    end do
  end do
  print '(i0)', sum(a)
  a(9, 4) = 0
  a(1, 5) = 0
  a(2, 9) = 0
  do j = 1, 10
    do i = 1, 10
      if (a(i, j) == 0) then
        print '(a,2i3,a,i6)', 'zero at', i, j, ' after', a(i, j) + i + j
        stop 3
      end if
      a(i, j) = 1000 / a(i, j)
    end do
  end do
  print '(i0)', sum(a)
end program
