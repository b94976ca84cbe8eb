! An array that is only read keeps its earlier tiles, until it changes. Freed pages serve again.
! PROCS: 2 3
! FLAGS: -O1
program back_and_forth
  implicit none
  integer, parameter :: n = 1100
  integer(8) :: a(n,n), b(n,n)
!HPF$ DYNAMIC a, b
!HPF$ DISTRIBUTE a(*,BLOCK)
!HPF$ ALIGN WITH a :: b
  integer :: i, j, step

  forall (i = 1:n, j = 1:n) b(i,j) = i + 3*j
  a = 0
  do step = 1, 8
!HPF$ REDISTRIBUTE a(BLOCK,*)
    a(2:,:) = a(2:,:) + b(:n-1,:)
    if (step == 3) b(n/2,7) = -5
    if (step == 7) then
!HPF$ REDISTRIBUTE a(CYCLIC,*)
    end if
!HPF$ REDISTRIBUTE a(*,BLOCK)
    if (step == 5) b(:,n) = step
    print *, sum(a), sum(b), total(n - step)
  end do
contains
  integer(8) function total(m)
    integer, intent(in) :: m
    integer(8) :: work(m,n)
!HPF$ DISTRIBUTE work(*,BLOCK)
    work = m
    work(:,2:) = work(:,2:) + work(:,:n-1)
    total = sum(work)
  end function
end program
