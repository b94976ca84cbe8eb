! The temporaries of overlapping assignments and of functions are distributed like their models.
! PROCS: 1 2 3 7
! FLAGS: -Werror=replicated
module fields
  implicit none
contains
  function squared(a)
    integer, intent(in) :: a(:,:)
    integer :: squared(size(a, 1),size(a, 2))
!HPF$ DISTRIBUTE a(BLOCK,BLOCK)
!HPF$ ALIGN WITH a :: squared
    squared = mod(a*a, 101)
  end function squared
end module fields

program distributed_temporaries
  use fields
  implicit none
  integer, parameter :: n = 11
  integer :: i, j, d
  integer, allocatable :: a(:,:)
  integer :: v(n)
!HPF$ DISTRIBUTE a(BLOCK,BLOCK)
!HPF$ DISTRIBUTE v(BLOCK)

  allocate (a(0:n-1,n))
  forall (i = 0:n-1, j = 1:n) a(i,j) = mod(i*i + 7*j, 31)
  forall (i = 1:n) v(i) = i*i
  a(1:n-2,:) = a(:n-3,:) + a(2:,:)
  a = transpose(a) - a(n-1:0:-1,:)
  a = a + squared(cshift(a, 1, 2))
  do d = 1, 2
     a = cshift(a, -1, d) + eoshift(a, 2, dim=d)
  end do
  where (a(:,2:) > a(:,:n-1))
     a(:,2:) = a(:,:n-1)
  elsewhere
     a(:,:n-1) = -a(:,2:)
  end where
  v(2::2) = v(:n/2)
  forall (i = 1:n, i < n) v(i+1) = v(i) + v(n+1-i)
  print *, a, v, maxloc(a), maxval(real(a), a < 9)
end program distributed_temporaries
