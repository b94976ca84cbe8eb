! Time levels that variables name. They rotate, and in the last step two are the same.
! PROCS: 1 2 4
! FLAGS: -Werror=replicated -O1
! DUMP cp: kernel at line 21: vectors along x
program levels
  implicit none
  integer, parameter :: n = 14, m = 9
  integer :: u(0:n+1,0:m+1,3), v(2,0:n+1,0:m+1), i, j, step, old, now, new, spare, t
!HPF$ DISTRIBUTE u(BLOCK,BLOCK,*)
!HPF$ ALIGN v(*,i,j) WITH u(i,j,*)

  forall (i = 0:n+1, j = 0:m+1, step = 1:3) u(i,j,step) = mod(i * j + 5 * step + i, 19)
  v = 3
  old = 1
  now = 2
  new = 3
  do step = 1, 5 + command_argument_count()
    if (step == 5) new = now
    u(0,:,now) = u(n,:,now)
    u(:,m+1,now) = u(:,1,now)
    do j = 1, m
      do i = 1, n
        t = u(i-1,j,now) + 2 * u(i+1,j,now) + 3 * u(i,j-1,now) + u(i,j+1,now)
        u(i,j,new) = mod(t + u(i,j,old), 101)
      end do
    end do
    spare = 1 + mod(step, 2)
    do j = 1, m
      do i = 1, n
        v(spare,i,j) = mod(v(1,i,j-1) + v(spare,i-1,j) + u(i,j,new), 103)
      end do
    end do
    spare = old
    old = now
    now = new
    new = spare
  end do
  print '(16i4)', u, v, t
end program levels
