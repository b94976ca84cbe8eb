! Loops over components and small scratch are unrolled; those along the grid and in time are not.
! DUMP-NOT webs: do m =
! DUMP-NOT webs: do p =
! DUMP webs: do i = 1, 6
! DUMP webs: do step = 1, 2
! DUMP webs: matrix_3_3
program unroll
  implicit none
  double precision :: u(3,6), matrix(3,3), factor, history(2)
  integer :: order(3), i, m, l, p, next, step
  data order /3, 1, 2/
!HPF$ DISTRIBUTE u(*,BLOCK)
  do i = 1, 6
    do m = 1, 3
      u(order(m),i) = m + i*i
    end do
  end do
  do step = 1, 2
    do i = 1, 6
      do l = 1, 3
        do m = 1, 3
          matrix(m,l) = 1d0/(m + l + i)
          if (m == l) matrix(m,l) = 4
        end do
      end do
      do p = 1, 3
        next = p + 1
        do m = next, 3
          factor = matrix(m,p)/matrix(p,p)
          matrix(m,next:) = matrix(m,next:) - factor*matrix(p,next:)
          u(m,i) = u(m,i) - factor*u(p,i)
        end do
      end do
      do m = 3, 1, -1
        if (u(m,i) > 20) exit
        if (m == 2) cycle
        u(m,i) = u(m,i)/matrix(m,m)
      end do
    end do
    history(step) = sum(u)
  end do
  print '(3f12.6)', u, history
  print *, m, l, p, next
end program
