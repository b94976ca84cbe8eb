! Work arrays and the results of array functions need no storage once their loops are fused.
! PROCS: 1 4
! FLAGS: -O1 -Werror=replicated
! DUMP c: .array = passing, .axis
! DUMP-NOT c: .array = doubled
! DUMP c: .array = partial
module fields
contains
  function doubled(a)
    real, intent(in) :: a(:,:,:)
    real :: doubled(size(a,1),size(a,2),size(a,3))
!HPF$ DISTRIBUTE a(*,*,BLOCK)
!HPF$ ALIGN WITH a :: doubled
    doubled = 2*a
  end function
end module

program work_arrays
  use fields
  implicit none
  real, allocatable, dimension(:,:,:) :: u, v, passing, partial, shifted
  integer :: n, i, j, k, step
!HPF$ DISTRIBUTE u(*,*,BLOCK)
!HPF$ ALIGN WITH u :: v, passing, partial, shifted

  n = 11 + command_argument_count()
  allocate (u(2,n,n))
  allocate (v(2,n,n), passing(2,n,n), partial(2,n,n), shifted(2,n,n))
  forall (i = 1:2, j = 1:n, k = 1:n) u(i,j,k) = mod(i + j*j + 3*k, 7)
  partial = 1
  do step = 1, 3
     passing = cshift(u, 1, step) + 1
     where (passing > 4) partial = passing
     shifted = passing - partial
     v = doubled(doubled(passing) - u) + partial
     u = mod(v + eoshift(shifted, 1, dim=3), 9.)
     print *, sum(u), u(2,n,n), u(1,n,3)
  end do
end program
