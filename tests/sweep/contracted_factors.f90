! A distributed array that only carries values within a line solve becomes scratch, also if it is
! DYNAMIC. One that is read later, or where the solve has not set it, keeps its storage.
! PROCS: 1 2 6
! TOLERANCE: 1e-12
! FLAGS: -O1 -Werror=replicated
! DUMP comm: scratch of 1 fields: gone
program contracted_factors
  implicit none
  integer, parameter :: n = 37
  real(8), dimension(n,n) :: u, gone, kept, edged
!HPF$ DYNAMIC u, gone, kept, edged
!HPF$ DISTRIBUTE u(*,BLOCK)
!HPF$ ALIGN WITH u :: gone, kept, edged
  integer :: i, j, step

  forall (i = 1:n, j = 1:n) u(i,j) = 1 + mod(i*j, 7)
  edged = 0.25d0
  do step = 1, 2
!HPF$ REDISTRIBUTE u(BLOCK,BLOCK)
    kept(:,1) = 0
    gone(:,1) = 0
    do j = 2, n - 1
      do i = 1, n
        gone(i,j) = 1/(3 - gone(i,j-1))
        kept(i,j) = 1/(4 - kept(i,j-1))
        edged(i,j) = 1/(5 - edged(i,j-1))
        u(i,j) = (u(i,j) + u(i,j-1))*gone(i,j)
      end do
    end do
    do j = n - 1, 2, -1
      u(:,j) = u(:,j) + (gone(:,j) + kept(:,j)*edged(:,j-1))*u(:,j+1)
    end do
!HPF$ REDISTRIBUTE u(*,BLOCK)
    print *, sum(u), kept(3,n-1), u(2,n/2)
  end do
end program
