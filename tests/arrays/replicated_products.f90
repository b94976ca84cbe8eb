! Sums over one axis of a replicated matrix go a few columns at a time, whatever is left over.
! PROCS: 2
program replicated_products
  implicit none
  real(8) :: mapped(40,9)
!HPF$ DISTRIBUTE mapped(*,BLOCK)
  real(8), allocatable :: a(:,:)
  integer :: i, j, n

  do n = 0, 9
    allocate (a(-1:35,n))
    forall (i = -1:35, j = 1:n) a(i,j) = mod(i * i + 3 * j, 11)
    call show(a)
    call show(a(35:1:-2,n:1:-1))
    deallocate (a)
  end do
  forall (i = 1:40, j = 1:9) mapped(i,j) = mod(i * j, 7)
  call show(mapped)
contains
  subroutine show(m)
    real(8), intent(in) :: m(:,:)
    integer :: k

    print '(20f6.0)', matmul(m, [(real(k, 8), k = 1, size(m, 2))]), sum(m, 2)
    print '(20f7.0)', matmul([(real(k, 8), k = 1, size(m, 1))], m), sum(m, 1)
    print '(20f6.0)', sum(cmplx(m, 1, 8), 2)
  end subroutine
end program
